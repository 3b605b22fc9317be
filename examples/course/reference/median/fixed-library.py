import statistics

# For an empty list, this raises a subclass of ValueError.
median = statistics.median
