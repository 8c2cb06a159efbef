use_directory_urls: false  # the links in declarations lead to .html files
theme:
  name: material
  font: false  # so that no page loads anything from another host
  features: [navigation.tabs, navigation.prune, navigation.top, toc.follow, content.code.copy]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
extra_css: [manual.css]
plugins:
  - search:
      separator: '[\s\-,:!=\[\]()"/_]+|(?!\b)(?=[A-Z][a-z])|\.(?!\d)|&[lg]t;'
markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3
validation:
  anchors: warn
