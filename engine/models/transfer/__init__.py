"""Transfer of a model from the source area, where it was sampled, to a target area."""
