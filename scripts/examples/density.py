"""How much of a random board is left after 1,000 generations? Needs NumPy and Matplotlib."""

import numpy as np
from matplotlib.figure import Figure

from sparselife import Life

generator = np.random.default_rng(1)
initial = np.linspace(0.02, 0.9, 45)
final = [
    Life.from_array(generator.random((128, 128)) < density).step(1000).to_array().mean()
    for density in initial
]

figure = Figure()
axes = figure.add_subplot(xlabel="initial density", ylabel="density after 1,000 generations")
axes.plot(initial, final, "o")
figure.savefig("density.png")
print(f"At most {max(final):.1%} is left, and at least {min(final):.1%}.")
