"""Two synthetic datasets, and the command `./run demo` that maps them."""
