"""The steps that several jobs share, from reading the inputs to writing a run."""
