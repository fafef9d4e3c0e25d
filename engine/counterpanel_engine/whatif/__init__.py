"""Works a result out again with other numbers. No model is called."""
