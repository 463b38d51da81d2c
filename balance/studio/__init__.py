"""The live page: requests in, pages out."""
