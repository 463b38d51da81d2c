"""`rewards`: whether harder cards pay more chips, and what each card should pay."""
