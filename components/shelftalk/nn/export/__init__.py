"""Pointer networks and classifiers in int8 on ONNX Runtime."""
