"""The read-back in German. Its grammar differs too much for sentences to be looked up."""
