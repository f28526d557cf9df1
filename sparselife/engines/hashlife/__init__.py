"""HashLife: `leaps` is the engine, and a store, in Python or native, remembers the squares."""
