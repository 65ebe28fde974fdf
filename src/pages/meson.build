pages_lib = static_library('pages', 'pages.c', 'summary.c', 'insights.c', 'memory.c', 'program.c', 'graph.c', 'trace.c',
                           'source.c', 'plan.c', 'link-targets.c', 'share.c', 'document/document.c', 'document/html.c',
                           'document/markdown.c', dependencies: paint_dep)
pages_dep = declare_dependency(link_with: pages_lib, dependencies: paint_dep)
