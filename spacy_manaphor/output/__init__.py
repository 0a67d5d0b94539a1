"""Ways to take results off a Doc."""
