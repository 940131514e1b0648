"""The dock, which collects the parameters of Processing algorithms, runs them and displays their results."""
