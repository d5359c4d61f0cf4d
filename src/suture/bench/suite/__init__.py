"""Edit requests on real packages, and the verdict on what an editor did with each.

Nothing here imports `suture.source`: the judge must not share the mistakes of what it judges.
"""
