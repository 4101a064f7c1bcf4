"""Teaches a fast student what slow teachers see in text."""
