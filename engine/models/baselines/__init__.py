"""The standard methods with which the default method is compared."""
