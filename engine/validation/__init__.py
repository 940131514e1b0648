"""Cross-validation, scores and diagnostics of fitted models."""
