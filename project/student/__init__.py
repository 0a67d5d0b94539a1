"""Pretrain the `fast` preset's encoder to imitate the `accurate` one's."""
