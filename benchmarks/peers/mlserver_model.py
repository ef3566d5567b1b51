"""Fit a bare 64-32 MLP, and lay out the folder from which MLServer serves it.

python mlserver_model.py ENCODED.npz FOLDER PORT
"""

import json
import sys
from pathlib import Path

import joblib
import numpy as np
from sklearn.neural_network import MLPClassifier

encoded, folder, port = np.load(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
network = MLPClassifier((64, 32), early_stopping=True, random_state=0)
network.fit(encoded["features"], encoded["target"])
joblib.dump(network, folder / "model.joblib")

server = {
    "host": "127.0.0.1",
    "http_port": port,
    "grpc_port": 0,
    "metrics_port": 0,
    "parallel_workers": 0,
    "debug": False,
}
model = {
    "name": "mlp",
    "implementation": "mlserver_sklearn.SKLearnModel",
    "parameters": {"uri": "./model.joblib"},
}
(folder / "settings.json").write_text(json.dumps(server))
(folder / "model-settings.json").write_text(json.dumps(model))
