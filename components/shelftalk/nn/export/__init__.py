"""Pointer networks in int8 on ONNX Runtime."""
