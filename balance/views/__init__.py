"""Results as tables, findings and plots."""
