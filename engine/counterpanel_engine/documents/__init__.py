"""Assembles whole documents from a protocol's own report and the parts that all reports share."""
