"""Trains three classifiers on two noisy spirals, and writes what happened to results/."""

import json
from pathlib import Path

import numpy as np

SEEDS = (0, 1, 2)
EPOCHS = 40
BATCH_SIZE = 32
LEARNING_RATE = 0.5
HIDDEN_UNITS = {"linear": 0, "narrow": 8, "wide": 64}
RESULTS = Path(__file__).parent / "results"


def spirals(rng, count):
    labels = rng.integers(0, 2, count)
    radius = rng.uniform(0.15, 1, count)
    angle = 6 * radius + np.pi * labels
    points = radius[:, None] * np.stack([np.cos(angle), np.sin(angle)], axis=1)
    return 2 * points + rng.normal(0, 0.2, (count, 2)), labels


class Network:
    """Logistic regression, on the inputs or on one hidden tanh layer."""

    def __init__(self, rng, hidden):
        self.hidden = (rng.normal(0, 1.5, (2, hidden)), rng.normal(0, 1.5, hidden)) if hidden else None
        self.weights, self.bias = np.zeros(hidden or 2), 0.0

    def features(self, points):
        return np.tanh(points @ self.hidden[0] + self.hidden[1]) if self.hidden else points

    def predict(self, points):
        return 1 / (1 + np.exp(-(self.features(points) @ self.weights + self.bias)))

    def step(self, points, labels):
        features = self.features(points)
        error = LEARNING_RATE * (self.predict(points) - labels) / len(labels)
        if self.hidden:
            back = np.outer(error, self.weights) * (1 - features**2)
            self.hidden = self.hidden[0] - points.T @ back, self.hidden[1] - back.sum(axis=0)
        self.weights -= features.T @ error
        self.bias -= error.sum()

    def measure(self, points, labels):
        chance = np.clip(self.predict(points), 1e-9, 1 - 1e-9)
        loss = -np.mean(np.log(np.where(labels, chance, 1 - chance)))
        return float(loss), float(np.mean((chance > 0.5) == labels))


def run(model, seed, log):
    rng = np.random.default_rng(seed)
    train, test = spirals(rng, 1000), spirals(rng, 2000)
    network = Network(rng, HIDDEN_UNITS[model])
    print(f"=== {model}, seed {seed} ===", file=log)
    for epoch in range(1, EPOCHS + 1):
        for batch in np.array_split(rng.permutation(1000), 1000 // BATCH_SIZE):
            network.step(train[0][batch], train[1][batch])
        if epoch % 4 == 0:
            print(f"epoch {epoch}/{EPOCHS} train_loss={network.measure(*train)[0]:.4f}", file=log)
    loss, accuracy = network.measure(*test)
    config = {"epochs": EPOCHS, "batch_size": BATCH_SIZE, "learning_rate": LEARNING_RATE}
    result = {"config": config, "test": {"loss": round(loss, 6), "accuracy": accuracy}}
    (RESULTS / f"{model}_seed{seed}.json").write_text(json.dumps(result, indent=2) + "\n")


if __name__ == "__main__":
    RESULTS.mkdir(exist_ok=True)
    with (RESULTS / "train.log").open("w") as log:
        for model in HIDDEN_UNITS:
            for seed in SEEDS:
                run(model, seed, log)
