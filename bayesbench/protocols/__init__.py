"""Which rows train and which test: a class per protocol."""
