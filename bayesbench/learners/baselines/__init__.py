"""The usual rivals of a new classifier. Most are a library's class, with input that suits it."""
