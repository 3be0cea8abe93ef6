"""Help pages: `?name`, `??word` and `example(name)`."""
