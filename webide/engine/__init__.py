"""Runs a model: chat template, prefix cache, sampling and the worker thread."""
