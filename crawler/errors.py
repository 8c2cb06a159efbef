"""What can go wrong while fetching.

CrawlError              ends the crawl
  Unreachable           the host never answered
  Interrupted           the host went away or asked us to leave; the next run carries on
FetchError              concerns one document
  Missing               it is not there
  Unavailable           it may be there, but could not be had
    NotCached           we are offline, and never had it
    Refused             the host, or its robots.txt, withheld it
      Disallowed        robots.txt
"""


class CrawlError(Exception):
    pass


class Unreachable(CrawlError):
    pass


class Interrupted(CrawlError):
    pass


class FetchError(Exception):
    pass


class Missing(FetchError):
    pass


class Unavailable(FetchError):
    pass


class NotCached(Unavailable):
    pass


class Refused(Unavailable):
    pass


class Disallowed(Refused):
    pass
