"""A continuous field for the tests of regression. The predictors explain half of its variance."""

from arrays import make_random_fields

SHAPE = (64, 64)
STACK = make_random_fields(5, 2, SHAPE)

_hidden_field = make_random_fields(6, 1, SHAPE, smoothing_sigma=3)[0]
_white_noise = make_random_fields(7, 1, SHAPE, smoothing_sigma=0)[0]
TRUE_VALUES = (STACK[0] + _hidden_field + 0.2 * _white_noise).astype(float)
