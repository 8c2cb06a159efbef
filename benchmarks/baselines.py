"""What we are compared with. Each takes a file that lists one URL or path a line."""

import sys
from pathlib import Path


def download(urls):
    """Scrapy, on 8 connections, doing nothing with the answers."""
    from scrapy import Spider
    from scrapy.crawler import CrawlerProcess

    class Download(Spider):
        name, start_urls, received = "download", urls, 0

        def parse(self, response):
            Download.received += 1

    limits = {"CONCURRENT_REQUESTS": 8, "CONCURRENT_REQUESTS_PER_DOMAIN": 8, "DOWNLOAD_DELAY": 0}
    process = CrawlerProcess({**limits, "LOG_ENABLED": False, "TELNETCONSOLE_ENABLED": False})
    process.crawl(Download)
    process.start()
    assert Download.received == len(urls)


def parse(paths):
    """One core building each page's and each SVG's tree, and reading nothing from it."""
    from lxml import etree
    from selectolax.lexbor import LexborHTMLParser

    parser = etree.XMLParser(resolve_entities=False, no_network=True, recover=True)
    for path in map(Path, paths):
        body = path.read_bytes()
        if path.suffix == ".svg":
            etree.fromstring(body, parser)
        elif path.suffix != ".dot":
            LexborHTMLParser(body)


if __name__ == "__main__":
    {"download": download, "parse": parse}[sys.argv[1]](Path(sys.argv[2]).read_text().splitlines())
