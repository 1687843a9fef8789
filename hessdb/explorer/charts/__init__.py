"""Figures as JSON, which plotly.js draws in the browser."""
