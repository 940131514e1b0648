"""The prediction methods. `registry` finds them by name."""
