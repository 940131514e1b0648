"""The Processing provider: one algorithm for each task of the engine, generated from the task's options."""
