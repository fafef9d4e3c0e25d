"""The adversarial panel: does this claim survive attack?"""
