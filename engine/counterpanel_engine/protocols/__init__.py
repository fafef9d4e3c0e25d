"""The decision review, the adversarial panel and the audit loop."""
