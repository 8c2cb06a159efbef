-- The database of doxygen-to-sqlite, and the reference for its tables.
--
-- NULL means that the site does not show it. It never stands for a default.
-- An id stays the same from crawl to crawl and is never reused, so your own tables can point at it.
-- `key` columns, and tables and views whose names start with `_`, are private and may change.
-- Datasette shows the comments in this file as the descriptions of tables, views and columns.
--
-- A column that has no comment of its own means the same wherever it stands:
--   id: the row's id, which stays the same from crawl to crawl
--   site_id: its site, in `sites`
--   site: the name of its site. With several releases, add `where site in newest_sites`
--   refid: Doxygen's own id, which is the page's path without its extension or `_source`
--   url: its page. NULL if the site came from disk and was given no --base-url
--   brief: its short description, as plain text
--   description: its whole text, as CommonMark. The view `links` gives the row behind each link
--   deprecated: why it is deprecated, as CommonMark, which may be empty. NULL if it is not
--   artifact_id: the document that shows this row, in `artifacts`
--   evidence: the document that shows this row
--   signature: its declaration, as it would be written in the source
--   template_parameters: what stands between the angle brackets; empty for `template<>`
--   requires: the clause that follows its template parameters
--   class_id: the class, in `classes`
--   member_id: the member, in `members`
--   file_id: the file, in `files`
--   namespace_id: the namespace, in `namespaces`
--   directory_id: the directory, in `directories`
--   group_id: the group, in `groups`
--   guide_id: the guide, in `guides`
--   concept_id: the concept, in `concepts`
--   module_id: the C++20 module, in `modules`

-- One row for each site that was crawled or loaded. Two releases of a library are two sites.
CREATE TABLE sites (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,  -- host and path, a folder's absolute path, or what --name gave
    url TEXT,                   -- the root of the tree
    project TEXT,               -- the project's name, as its pages give it
    version TEXT,               -- the project's version, as its pages give it
    doxygen_version TEXT,       -- the version of Doxygen that wrote it
    crawled_at TEXT NOT NULL,   -- UTC, ISO 8601
    complete INTEGER NOT NULL,  -- 0 when some documents could not be fetched, or are stale
    source TEXT NOT NULL,       -- crawl or load
    page_extension TEXT,        -- .html or .xhtml, say
    location TEXT,              -- the folder that it was read from, if it came from disk
    address TEXT,               -- what `crawl` was given as SITE, without any login or token
    options TEXT,               -- JSON: the options that the next crawl uses unless told otherwise
    is_snapshot INTEGER NOT NULL DEFAULT 0,  -- 1 if `update` leaves it alone, as after a rename
    is_newest INTEGER NOT NULL DEFAULT 0  -- 1 for the newest release of each project
);

-- One row for each document that was read: a page, a graph or a picture.
CREATE TABLE artifacts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    path TEXT NOT NULL,          -- from the site's root
    url TEXT,                    -- its address
    kind TEXT NOT NULL,          -- class, file, listing, include graph, …
    size INTEGER NOT NULL,       -- in bytes
    sha256 TEXT NOT NULL,        -- the hash of its bytes
    truncated INTEGER NOT NULL,  -- 1 for a graph that leaves out nodes or member names
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);

-- One row for each directory. The top level, which views call `.`, has none.
CREATE TABLE directories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    refid TEXT NOT NULL,
    name TEXT NOT NULL,  -- the last part of the path
    path TEXT,           -- from the top directory that the site shows
    parent_id INTEGER REFERENCES directories(id),  -- the directory that holds it
    brief TEXT,
    url TEXT,
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX directories_parent ON directories(parent_id);

-- One row for each file, also external ones such as <vector>. The view `file_list` has the site's
-- own.
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    refid TEXT,
    name TEXT NOT NULL,  -- the last part of the path; an external file's spelling
    path TEXT,           -- from the top directory that the site shows
    -- the directory that holds it; NULL at the top level
    directory_id INTEGER REFERENCES directories(id),
    -- site: it has a page or a listing. undocumented: the project's own, but with neither.
    -- external: known only as the target of an include, such as <vector>.
    origin TEXT NOT NULL,
    has_page INTEGER,    -- 0 for a file with only a listing
    brief TEXT,
    url TEXT,
    key TEXT NOT NULL,
    description TEXT,
    external_url TEXT,   -- where the site links an external file to
    UNIQUE (site_id, key)
);
CREATE INDEX files_directory ON files(directory_id);
CREATE INDEX files_name ON files(name);

-- One row for each namespace, package or module of Python or Fortran.
CREATE TABLE namespaces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    refid TEXT,          -- Doxygen's own id; NULL if it has no page
    name TEXT NOT NULL,  -- with its scope
    parent_id INTEGER REFERENCES namespaces(id),  -- the namespace that holds it
    brief TEXT,
    url TEXT,
    key TEXT NOT NULL,
    description TEXT,
    deprecated TEXT,
    UNIQUE (site_id, key)
);
CREATE INDEX namespaces_parent ON namespaces(parent_id);

-- One row for each class, also external ones and instances of templates. The view `class_list` has
-- the site's own.
CREATE TABLE classes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    refid TEXT,
    -- Qualified. A primary template has no parameter list; a specialisation has its arguments.
    name TEXT NOT NULL,
    kind TEXT,          -- class, struct, union, interface, enum, …
    -- site: it has a page. instance: a template with arguments, such as Box< int >.
    -- external: a name with no page here, such as std::exception or a template parameter.
    origin TEXT NOT NULL,
    template_id INTEGER REFERENCES classes(id),  -- for an instance, its template
    namespace_id INTEGER REFERENCES namespaces(id),
    file_id INTEGER REFERENCES files(id),  -- the file that declares it
    anchor TEXT,        -- for a struct that is shown inside the page `refid`, its place there
    brief TEXT,
    url TEXT,
    key TEXT NOT NULL,
    description TEXT,
    deprecated TEXT,
    template_parameters TEXT,
    specifiers TEXT,    -- its labels, such as `final`, with commas between
    signature TEXT,     -- its head, as in the source; `…` is what the page does not show
    line INTEGER,       -- from "Definition at line"
    include TEXT,       -- how to include it, as its page says: <sheet.h> or "sheet.h"
    module_id INTEGER REFERENCES modules(id),
    -- for a second page that `using` gave a class, the first
    original_id INTEGER REFERENCES classes(id),
    external_url TEXT,  -- where the site links an external class to
    requires TEXT,
    UNIQUE (site_id, key)
);
CREATE INDEX classes_template ON classes(template_id);
CREATE INDEX classes_namespace ON classes(namespace_id);
CREATE INDEX classes_file ON classes(file_id);
CREATE INDEX classes_name ON classes(name);
CREATE INDEX classes_module ON classes(module_id) WHERE module_id IS NOT NULL;
CREATE INDEX classes_original ON classes(original_id) WHERE original_id IS NOT NULL;

-- One row for each function, variable, typedef, enum, enumerator, macro or friend. Its owner is its
-- class, else its namespace, else its file.
CREATE TABLE members (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    class_id INTEGER REFERENCES classes(id),  -- the class whose page lists it
    namespace_id INTEGER REFERENCES namespaces(id),
    file_id INTEGER REFERENCES files(id),  -- the file that declares it, whatever the owner
    name TEXT NOT NULL,    -- without its scope
    qualified_name TEXT NOT NULL,  -- with its scope
    -- function, variable, typedef, enum, enumvalue, define, signal, slot, property or event;
    -- anonymous enum (its name is empty), friend, related (by \relates) or using
    kind TEXT NOT NULL,
    protection TEXT,       -- public, protected, private or package
    is_static INTEGER,     -- 1 if it is static
    virtualness TEXT,      -- as a method is declared: non-virtual, virtual or pure virtual
    type TEXT,             -- a variable's type, or a function's result
    args TEXT,             -- what follows the name, without an initial value
    brief TEXT,
    page TEXT NOT NULL,    -- the refid of the page that documents it
    anchor TEXT NOT NULL,  -- its place on that page; empty if the site gives it none
    url TEXT,
    key TEXT NOT NULL,
    description TEXT,
    returns TEXT,          -- what it returns, as CommonMark
    deprecated TEXT,
    value TEXT,            -- an initial value without its `=`, or a macro's body
    template_parameters TEXT,
    requires TEXT,
    -- With commas between: explicit, constexpr, noexcept, final, override, mutable, inline, = delete,
    -- = default, scoped (an enum class), using (an alias), `: 3` (a bit width) and other languages'
    -- words. NULL if the site shows no labels for the member, and its row shows none of these.
    specifiers TEXT,
    signature TEXT,
    line INTEGER,          -- from "Definition at line", in the file `definition_file_id`
    definition_file_id INTEGER REFERENCES files(id),  -- the file that defines it
    -- From 1, within its owner or its enum. Members of one kind and protection are in the source's
    -- order. So are the others, if the site gives their lines.
    position INTEGER,
    enum_id INTEGER REFERENCES members(id),  -- for an enumerator, its enum
    module_id INTEGER REFERENCES modules(id),
    original_id INTEGER REFERENCES members(id),  -- what a `using` declaration names
    -- 1: its header has no page, so we read it from the listing. It has no anchor and no text, its
    -- `line` is that of its declaration, and it may lie in an inactive #if branch.
    from_listing INTEGER NOT NULL DEFAULT 0,
    UNIQUE (site_id, key)
);
CREATE INDEX members_class ON members(class_id);
CREATE INDEX members_namespace ON members(namespace_id) WHERE namespace_id IS NOT NULL;
CREATE INDEX members_file ON members(file_id);
CREATE INDEX members_name ON members(name);
CREATE INDEX members_definition_file ON members(definition_file_id) WHERE definition_file_id IS NOT NULL;
CREATE INDEX members_enum ON members(enum_id) WHERE enum_id IS NOT NULL;
CREATE INDEX members_module ON members(module_id) WHERE module_id IS NOT NULL;
CREATE INDEX members_original ON members(original_id) WHERE original_id IS NOT NULL;

-- One row for each group, which Doxygen also calls a module or a topic.
CREATE TABLE groups (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    refid TEXT NOT NULL,
    name TEXT NOT NULL,  -- its title
    -- the first group that holds it; `group_items` has them all
    parent_id INTEGER REFERENCES groups(id),
    brief TEXT,
    url TEXT,
    key TEXT NOT NULL,
    description TEXT,
    deprecated TEXT,
    UNIQUE (site_id, key)
);
CREATE INDEX groups_parent ON groups(parent_id);

-- One row for each thing in a group. Exactly one id beside `group_id` is set.
CREATE TABLE group_items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    group_id INTEGER NOT NULL REFERENCES groups(id),
    class_id INTEGER REFERENCES classes(id),
    member_id INTEGER REFERENCES members(id),
    file_id INTEGER REFERENCES files(id),
    namespace_id INTEGER REFERENCES namespaces(id),
    directory_id INTEGER REFERENCES directories(id),
    subgroup_id INTEGER REFERENCES groups(id),  -- a group inside this one
    key TEXT NOT NULL,
    concept_id INTEGER REFERENCES concepts(id),
    UNIQUE (site_id, key)
);
CREATE INDEX group_items_group ON group_items(group_id);
CREATE INDEX group_items_class ON group_items(class_id);
CREATE INDEX group_items_member ON group_items(member_id);
CREATE INDEX group_items_file ON group_items(file_id);

-- One row for each direct base, also of instances of templates. The view `class_bases` folds those.
CREATE TABLE inheritance (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    derived_id INTEGER NOT NULL REFERENCES classes(id),  -- the class that derives
    -- its base, which may be an instance or external
    base_id INTEGER NOT NULL REFERENCES classes(id),
    protection TEXT,            -- public, protected or private
    is_virtual INTEGER,         -- 1 for a virtual base
    doubtful INTEGER NOT NULL,  -- 1: a known fault of Doxygen may have made it up; see problems
    artifact_id INTEGER NOT NULL REFERENCES artifacts(id),
    key TEXT NOT NULL,
    -- among several bases, from 1, if a listing, a line of text or a diagram shows it
    position INTEGER,
    -- 1: only the head of the class in its listing shows it
    from_listing INTEGER NOT NULL DEFAULT 0,
    UNIQUE (site_id, key)
);
CREATE INDEX inheritance_derived ON inheritance(derived_id);
CREATE INDEX inheritance_base ON inheritance(base_id);
CREATE INDEX inheritance_artifact ON inheritance(artifact_id);

-- One row for each data member that a collaboration graph draws as an arrow.
CREATE TABLE collaborations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    owner_id INTEGER NOT NULL REFERENCES classes(id),  -- the class that has the member
    target_id INTEGER NOT NULL REFERENCES classes(id),  -- the member's type
    member TEXT NOT NULL,  -- the member's name
    artifact_id INTEGER NOT NULL REFERENCES artifacts(id),
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX collaborations_owner ON collaborations(owner_id);
CREATE INDEX collaborations_target ON collaborations(target_id);
CREATE INDEX collaborations_artifact ON collaborations(artifact_id);

-- One row for each direct #include, or import in Java.
CREATE TABLE includes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    file_id INTEGER NOT NULL REFERENCES files(id),  -- the file that includes
    included_id INTEGER REFERENCES files(id),  -- the file that it includes; NULL if several match
    spelling TEXT,              -- between the quotes or brackets; NULL if only a graph shows it
    inferred INTEGER NOT NULL,  -- 1: the site did not link it, and we matched it by path
    -- 1: only a listing shows it. If no page lists its file's includes, its #if may be inactive
    from_listing INTEGER NOT NULL,
    artifact_id INTEGER NOT NULL REFERENCES artifacts(id),
    key TEXT NOT NULL,
    line INTEGER,               -- its line, if the file's listing was read
    UNIQUE (site_id, key)
);
CREATE INDEX includes_file ON includes(file_id, included_id);
CREATE INDEX includes_included ON includes(included_id, file_id);
CREATE INDEX includes_artifact ON includes(artifact_id);

-- One row for each arrow of the site's directory graphs. Do not sum these counts: each takes in the
-- subdirectories on both sides.
CREATE TABLE directory_edges (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    source_id INTEGER NOT NULL REFERENCES directories(id),  -- the directory that includes
    target_id INTEGER NOT NULL REFERENCES directories(id),  -- the directory that it includes from
    count INTEGER NOT NULL,  -- the number on the arrow
    artifact_id INTEGER NOT NULL REFERENCES artifacts(id),
    key TEXT NOT NULL,
    counted INTEGER,         -- our own count of this arrow, by Doxygen's rule
    UNIQUE (site_id, key)
);
CREATE INDEX directory_edges_source ON directory_edges(source_id);
CREATE INDEX directory_edges_target ON directory_edges(target_id);
CREATE INDEX directory_edges_artifact ON directory_edges(artifact_id);

-- One row for each arrow of a call graph. A crawl reads those only with --calls.
CREATE TABLE calls (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    caller_id INTEGER NOT NULL REFERENCES members(id),  -- the member that calls
    callee_id INTEGER NOT NULL REFERENCES members(id),  -- the member that it calls
    artifact_id INTEGER NOT NULL REFERENCES artifacts(id),
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX calls_caller ON calls(caller_id);
CREATE INDEX calls_callee ON calls(callee_id);
CREATE INDEX calls_artifact ON calls(artifact_id);

-- One row for each page of prose.
CREATE TABLE guides (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    refid TEXT NOT NULL,
    title TEXT NOT NULL,        -- its title
    kind TEXT NOT NULL,         -- main page, page or example
    parent_id INTEGER REFERENCES guides(id),  -- the guide that it is a part of
    position INTEGER NOT NULL,  -- from 1, in the order of the site's lists
    brief TEXT,
    description TEXT,
    url TEXT,
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX guides_parent ON guides(parent_id);

-- One row for each concept of C++20.
CREATE TABLE concepts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    refid TEXT NOT NULL,
    name TEXT NOT NULL,  -- with its scope
    namespace_id INTEGER REFERENCES namespaces(id),
    file_id INTEGER REFERENCES files(id),
    template_parameters TEXT,
    value TEXT,          -- its constraint
    signature TEXT,
    line INTEGER,        -- from "Definition at line"
    brief TEXT,
    description TEXT,
    deprecated TEXT,
    url TEXT,
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX concepts_namespace ON concepts(namespace_id);
CREATE INDEX concepts_file ON concepts(file_id);

-- One row for each module of C++20. Classes and members point at theirs.
CREATE TABLE modules (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    refid TEXT NOT NULL,
    name TEXT NOT NULL,  -- its name
    brief TEXT,
    description TEXT,
    deprecated TEXT,
    url TEXT,
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);

-- One row for each picture in an author's text, of up to 2 MB.
CREATE TABLE images (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    path TEXT NOT NULL,     -- from the site's root, as in a description
    content BLOB NOT NULL,  -- its bytes
    artifact_id INTEGER NOT NULL REFERENCES artifacts(id),
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);

-- One row for each header that has a listing.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    file_id INTEGER NOT NULL REFERENCES files(id),
    text TEXT NOT NULL,  -- every line is at its own number; one that Doxygen left out is blank
    artifact_id INTEGER NOT NULL REFERENCES artifacts(id),
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX sources_file ON sources(file_id);

CREATE TABLE _source_lines (  -- where a listing declares a class or a member
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    source_id INTEGER NOT NULL REFERENCES sources(id),
    class_id INTEGER REFERENCES classes(id),
    member_id INTEGER REFERENCES members(id),
    line INTEGER NOT NULL
);
CREATE INDEX _source_lines_site ON _source_lines(site_id);
CREATE INDEX _source_lines_class ON _source_lines(class_id) WHERE class_id IS NOT NULL;
CREATE INDEX _source_lines_member ON _source_lines(member_id) WHERE member_id IS NOT NULL;

-- One row for each parameter of a function or a macro. `(void)` has none.
CREATE TABLE parameters (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    member_id INTEGER NOT NULL REFERENCES members(id),
    position INTEGER NOT NULL,  -- its place, from 1
    name TEXT,                  -- its name
    type TEXT,                  -- its type, with any array suffix; `...` is a type
    default_value TEXT,         -- its default argument
    direction TEXT,             -- in, out or inout
    description TEXT,           -- what the author says of it, as CommonMark
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX parameters_member ON parameters(member_id);

-- One row for each file that declares a member outside a class.
CREATE TABLE member_files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    member_id INTEGER NOT NULL REFERENCES members(id),
    file_id INTEGER NOT NULL REFERENCES files(id),
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX member_files_member ON member_files(member_id);
CREATE INDEX member_files_file ON member_files(file_id);

-- One row for each method and the nearest one that it overrides or implements.
CREATE TABLE overrides (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    member_id INTEGER NOT NULL REFERENCES members(id),  -- the method that overrides
    overridden_id INTEGER NOT NULL REFERENCES members(id),  -- the method of the base
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX overrides_member ON overrides(member_id);
CREATE INDEX overrides_overridden ON overrides(overridden_id);

-- One row for each link under "References" or "Referenced by".
CREATE TABLE member_references (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    member_id INTEGER NOT NULL REFERENCES members(id),  -- the member whose code has the reference
    referenced_id INTEGER NOT NULL REFERENCES members(id),  -- the member that it refers to
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX member_references_member ON member_references(member_id);
CREATE INDEX member_references_referenced ON member_references(referenced_id);

-- One row for each class, typedef or enum that a type in a signature links to.
CREATE TABLE type_uses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    member_id INTEGER NOT NULL REFERENCES members(id),  -- the member whose signature has the type
    class_id INTEGER REFERENCES classes(id),  -- the class; NULL for a typedef or an enum
    role TEXT NOT NULL,  -- takes, returns, holds or names (a typedef, or a friend)
    key TEXT NOT NULL,
    type_id INTEGER REFERENCES members(id),  -- the typedef or the enum
    UNIQUE (site_id, key)
);
CREATE INDEX type_uses_member ON type_uses(member_id);
CREATE INDEX type_uses_class ON type_uses(class_id);
CREATE INDEX type_uses_type ON type_uses(type_id) WHERE type_id IS NOT NULL;

-- One row for each document that is missing, that we could not read, or that disagrees with
-- another.
CREATE TABLE problems (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    path TEXT NOT NULL,     -- the document, from the site's root
    -- dead link, unreadable, unavailable, stale copy, disagreement, doubtful, leftover,
    -- not understood or old version
    kind TEXT NOT NULL,
    message TEXT NOT NULL,  -- what is wrong
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);


-- One row for each site and kind of fact. The view `completeness` names the sites.
CREATE TABLE coverage (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    fact TEXT NOT NULL,    -- the kind of fact, such as includes
    status TEXT NOT NULL,  -- complete, partial, not published, or unknown until the next crawl
    reason TEXT NOT NULL,  -- why it has that status
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);

-- One row for each pair of directories with includes between their own files. We work these counts
-- out, and they are safe to sum.
CREATE TABLE directory_includes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    -- the directory that includes; NULL for the top level
    source_id INTEGER REFERENCES directories(id),
    -- the one that it includes from, which may be the same; NULL for the top level
    target_id INTEGER REFERENCES directories(id),
    count INTEGER NOT NULL,  -- the number of distinct pairs of files
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX directory_includes_source ON directory_includes(source_id);
CREATE INDEX directory_includes_target ON directory_includes(target_id);

-- One row for each file, with counts that we work out. Each count leaves out the file itself.
CREATE TABLE file_metrics (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    file_id INTEGER NOT NULL REFERENCES files(id),
    includes INTEGER,  -- files that it includes directly; NULL if the site does not show
    included_by INTEGER NOT NULL,  -- files that include it directly
    pulls_in INTEGER,  -- files that it includes directly or not
    pulled_in_by INTEGER NOT NULL,  -- files that include it, directly or not
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX file_metrics_file ON file_metrics(file_id);

-- One row for each directory, from `directory_includes`. A figure is NULL if the includes of its
-- files are unknown.
CREATE TABLE directory_metrics (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    directory_id INTEGER REFERENCES directories(id),  -- the directory; NULL for the top level
    fan_in INTEGER,    -- other directories that include from it
    fan_out INTEGER,   -- other directories that it includes from
    instability REAL,  -- fan_out / (fan_in + fan_out)
    layer INTEGER,     -- 0 depends on nothing else; a cycle shares one layer
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX directory_metrics_directory ON directory_metrics(directory_id);

-- One row for each group of files or of directories in which each includes every other, directly or
-- not.
CREATE TABLE cycles (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    kind TEXT NOT NULL,           -- file or directory
    size INTEGER NOT NULL,        -- the number of its members
    loop TEXT NOT NULL,           -- one way round: a -> b -> a
    is_certain INTEGER NOT NULL,  -- 0: every loop needs an inferred or listing-only include
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);

-- One row for each file or directory of a cycle. For the top level, both ids are NULL.
CREATE TABLE cycle_members (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    cycle_id INTEGER NOT NULL REFERENCES cycles(id),  -- its cycle, in `cycles`
    file_id INTEGER REFERENCES files(id),
    directory_id INTEGER REFERENCES directories(id),
    step INTEGER,  -- its place in the loop, from 1; NULL if the loop does not pass through it
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX cycle_members_cycle ON cycle_members(cycle_id);
CREATE INDEX cycle_members_file ON cycle_members(file_id);

CREATE TABLE _loose_files (  -- what `load` was given, so that it can rebuild the site
    site_id INTEGER NOT NULL REFERENCES sites(id),
    path TEXT NOT NULL,
    body BLOB NOT NULL,
    UNIQUE (site_id, path)
);

CREATE TABLE _texts (  -- each description once, however many things have it
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    brief TEXT,
    words TEXT,  -- the rest of the description, as plain text
    tree BLOB    -- all of it as JSON, compressed if it is long: see index/domain/description.py
);
CREATE INDEX _texts_site ON _texts(site_id);

CREATE TABLE _subject_rows (  -- one for each thing that can have a description; one id is set
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    class_id INTEGER REFERENCES classes(id),
    member_id INTEGER REFERENCES members(id),
    file_id INTEGER REFERENCES files(id),
    namespace_id INTEGER REFERENCES namespaces(id),
    group_id INTEGER REFERENCES groups(id),
    guide_id INTEGER REFERENCES guides(id),
    concept_id INTEGER REFERENCES concepts(id),
    module_id INTEGER REFERENCES modules(id),
    kind TEXT NOT NULL,
    name TEXT,                 -- NULL for a member, whose own row has it
    name_words TEXT NOT NULL,  -- the words in a name such as GetNumberOfCells
    text_id INTEGER REFERENCES _texts(id)
);
CREATE INDEX _subject_rows_site ON _subject_rows(site_id);
CREATE INDEX _subject_rows_text ON _subject_rows(text_id) WHERE text_id IS NOT NULL;
CREATE INDEX _subject_rows_class ON _subject_rows(class_id) WHERE class_id IS NOT NULL;
CREATE INDEX _subject_rows_member ON _subject_rows(member_id) WHERE member_id IS NOT NULL;
CREATE INDEX _subject_rows_file ON _subject_rows(file_id) WHERE file_id IS NOT NULL;
CREATE INDEX _subject_rows_namespace ON _subject_rows(namespace_id) WHERE namespace_id IS NOT NULL;
CREATE INDEX _subject_rows_group ON _subject_rows(group_id) WHERE group_id IS NOT NULL;
CREATE INDEX _subject_rows_guide ON _subject_rows(guide_id) WHERE guide_id IS NOT NULL;
CREATE INDEX _subject_rows_concept ON _subject_rows(concept_id) WHERE concept_id IS NOT NULL;
CREATE INDEX _subject_rows_module ON _subject_rows(module_id) WHERE module_id IS NOT NULL;

CREATE VIEW _subjects AS  -- what _subjects_fts indexes, which needs the column `rowid`
SELECT s.id AS rowid, s.id, s.site_id, s.class_id, s.member_id, s.file_id, s.namespace_id,
    s.group_id, s.guide_id, s.concept_id, s.module_id, s.kind,
    coalesce(s.name, (SELECT qualified_name FROM members WHERE id = s.member_id)) AS name,
    s.name_words,
    (SELECT brief FROM _texts WHERE id = s.text_id) AS brief,
    (SELECT words FROM _texts WHERE id = s.text_id) AS words,
    (SELECT tree FROM _texts WHERE id = s.text_id) AS tree
FROM _subject_rows s;  -- with a join here, a LEFT JOIN to this view would copy all of it

CREATE TABLE _sections (  -- behind the view `sections`
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    subject_id INTEGER NOT NULL REFERENCES _subject_rows(id),
    position INTEGER NOT NULL,
    kind TEXT NOT NULL,
    name TEXT,
    description TEXT NOT NULL
);
CREATE INDEX _sections_site ON _sections(site_id);
CREATE INDEX _sections_subject ON _sections(subject_id);

CREATE TABLE _links (  -- behind the view `links`
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    subject_id INTEGER NOT NULL REFERENCES _subject_rows(id),
    position INTEGER NOT NULL,
    place TEXT NOT NULL,
    text TEXT NOT NULL,
    address TEXT NOT NULL,
    target_id INTEGER REFERENCES _subject_rows(id)
);
CREATE INDEX _links_site ON _links(site_id);
CREATE INDEX _links_subject ON _links(subject_id);
CREATE INDEX _links_target ON _links(target_id);

CREATE TABLE _headings (  -- behind the view `headings`
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    site_id INTEGER NOT NULL REFERENCES sites(id),
    member_id INTEGER NOT NULL REFERENCES members(id),
    title TEXT NOT NULL,
    description TEXT,
    tree TEXT,
    key TEXT NOT NULL,
    UNIQUE (site_id, key)
);
CREATE INDEX _headings_member ON _headings(member_id);

CREATE TABLE _receipts (  -- what a clean crawl read, so that the next can tell if anything changed
    site_id INTEGER PRIMARY KEY REFERENCES sites(id),
    receipt BLOB NOT NULL
);

CREATE TABLE _checksums (  -- of a site's rows as we wrote them, which shows if they were edited
    site_id INTEGER PRIMARY KEY REFERENCES sites(id),
    checksum TEXT NOT NULL
);

CREATE TABLE _member_bridges (  -- a member's uses and overrides of what another site documents
    site_id INTEGER NOT NULL,
    member_id INTEGER NOT NULL,
    role TEXT NOT NULL,  -- as in `type_uses`, or overrides
    target_table TEXT NOT NULL,
    target_id INTEGER NOT NULL
);
CREATE INDEX _member_bridges_member ON _member_bridges(member_id);
CREATE INDEX _member_bridges_target ON _member_bridges(target_id);

CREATE TABLE _bridges (  -- behind the view `cross_site_links`; made anew when any site changes
    site_id INTEGER NOT NULL,
    class_id INTEGER UNIQUE,
    file_id INTEGER UNIQUE,
    target_site_id INTEGER NOT NULL,
    target_id INTEGER NOT NULL
);

CREATE TABLE _format (number INTEGER NOT NULL);  -- repeats user_version, which `.dump` drops

-- Search by any part of a name or brief, three characters or more.

CREATE VIRTUAL TABLE classes_fts USING fts5(name, brief, tokenize='trigram', content="classes");
CREATE VIRTUAL TABLE files_fts USING fts5(name, path, brief, tokenize='trigram', content="files");
CREATE VIRTUAL TABLE members_fts USING fts5(name, brief, tokenize='trigram', content="members");
-- A site is indexed all at once, so merging along the way is wasted work.
INSERT INTO members_fts(members_fts, rank) VALUES ('automerge', 0), ('crisismerge', 200);

-- Search by the words of a name or a description.

CREATE VIRTUAL TABLE _subjects_fts USING fts5(
    name, name_words, brief, words, tokenize='porter unicode61', content="_subjects");
INSERT INTO _subjects_fts(_subjects_fts, rank)
VALUES ('rank', 'bm25(8, 3, 4, 1)'), ('automerge', 0), ('crisismerge', 200);

-- Views show names in place of ids. The comment above each one describes its columns.

-- One row for the newest release of each project. `where site in newest_sites` works on every view.
--   site: the name of the site
CREATE VIEW newest_sites AS
SELECT name AS site FROM sites WHERE is_newest;

-- One row for each site and kind of fact. It says whether the site shows all of it, some or none,
-- and why.
--   fact: the kind of fact, such as includes
--   status: complete, partial, not published, or unknown until the next crawl
--   reason: why it has that status
CREATE VIEW completeness AS
SELECT s.name AS site, c.fact, c.status, c.reason
FROM coverage c JOIN sites s ON s.id = c.site_id
ORDER BY s.name, c.id;

-- One row for each file that has a page or a listing.
--   file: its path, from the top directory that the site shows
--   name: the last part of its path
--   directory: the path of the directory that holds it; `.` at the top level
CREATE VIEW file_list AS
SELECT s.name AS site, coalesce(f.path, f.name) AS file, f.name,
    coalesce(d.path, d.name, iif(f.path NOT LIKE '%/%', '.', NULL)) AS directory, f.brief, f.url
FROM files f JOIN sites s ON s.id = f.site_id
LEFT JOIN directories d ON d.id = f.directory_id
WHERE f.origin = 'site';

-- One row for each class, struct, union or interface that the site documents. A template has one,
-- and so has each specialisation.
--   class: its name, with its scope
--   kind: class, struct, union, interface, enum, …
--   namespace: the nearest namespace around it; NULL for the global one
--   file: the path of the file that declares it
CREATE VIEW class_list AS
SELECT s.name AS site, c.name AS class, c.kind, n.name AS namespace,
    coalesce(f.path, f.name) AS file, c.brief, c.url
FROM classes c JOIN sites s ON s.id = c.site_id
LEFT JOIN namespaces n ON n.id = c.namespace_id
LEFT JOIN files f ON f.id = c.file_id
WHERE c.origin = 'site';

-- One row for each class and direct base. For indirect ones too, see `class_ancestors`.
--   class: the class that derives
--   base: its base. An instance, such as Box< int >, goes by its template's name
--   base_as_written: the base with its template arguments
--   protection: public, protected or private
--   is_virtual: 1 for a virtual base
--   doubtful: 1: a known fault of Doxygen may have made it up
--   from_listing: 1: only the head of the class in its listing shows it
CREATE VIEW class_bases AS
SELECT s.name AS site, d.name AS class, coalesce(t.name, b.name) AS base, b.name AS base_as_written,
    i.protection, i.is_virtual, i.doubtful, coalesce(a.url, a.path) AS evidence, i.from_listing
FROM inheritance i JOIN sites s ON s.id = i.site_id
JOIN classes d ON d.id = i.derived_id
JOIN classes b ON b.id = i.base_id
LEFT JOIN classes t ON t.id = b.template_id
JOIN artifacts a ON a.id = i.artifact_id
WHERE d.origin != 'instance';

-- Private. An instance with no bases of its own has its template's. A base may lead into another
-- site.
CREATE VIEW _base_edges AS
SELECT c.site_id, c.id AS class_id, coalesce(x.target_id, i.base_id) AS base_id
FROM classes c JOIN inheritance i ON i.derived_id = iif(
    EXISTS (SELECT 1 FROM inheritance WHERE derived_id = c.id), c.id, c.template_id)
LEFT JOIN _bridges x ON x.class_id = i.base_id
WHERE NOT EXISTS (SELECT 1 FROM _bridges WHERE class_id = c.id);

-- One row for each class and each class that it derives from, directly or not. It steps through
-- instances of templates, which go by their templates' names.
--   class: the class that derives
--   ancestor: a class that it derives from
--   depth: 1 for a direct base, 2 for a base of that, and so on, by the shortest way
CREATE VIEW class_ancestors AS
SELECT s.name AS site, c.name AS class, a.name AS ancestor, found.value AS depth
FROM classes c JOIN sites s ON s.id = c.site_id
CROSS JOIN json_each((
    WITH RECURSIVE above(id) AS (
        SELECT c.id UNION SELECT base_id FROM above JOIN _base_edges ON class_id = above.id),
    steps(id, depth, most) AS (  -- no shortest way is longer than `most`, so a cycle ends
        SELECT c.id, 0, count(*) - 1 FROM above
        UNION SELECT base_id, depth + 1, most FROM steps JOIN _base_edges ON class_id = steps.id
        WHERE depth < most)
    SELECT json_group_object(cast(id AS TEXT), depth) FROM (
        SELECT coalesce(b.template_id, b.id) AS id, min(depth) AS depth
        FROM steps JOIN classes b USING (id) GROUP BY 1)
)) found
CROSS JOIN classes a ON a.id = found.key
WHERE c.origin != 'instance' AND a.name != c.name AND c.id IN (SELECT derived_id FROM inheritance);

-- One row for each data member that a collaboration graph draws. A member in a container is often
-- not drawn.
--   class: the class that has the member
--   member: the member's name
--   uses: the member's type
CREATE VIEW class_uses AS
SELECT s.name AS site, o.name AS class, c.member, t.name AS uses, coalesce(a.url, a.path) AS evidence
FROM collaborations c JOIN sites s ON s.id = c.site_id
JOIN classes o ON o.id = c.owner_id
JOIN classes t ON t.id = c.target_id
JOIN artifacts a ON a.id = c.artifact_id;

-- One row for each member of a class, a namespace or a file. Each overload has a row, and so has
-- each enumerator, macro and friend.
--   owner: its class, else its namespace, else its file
--   name: its name, without its scope
--   kind: function, variable, typedef, enum, enumvalue, define, friend, signal, slot, …
--   protection: public, protected, private or package
--   is_static: 1 if it is static
--   virtualness: as a method is declared: non-virtual, virtual or pure virtual
--   type: a variable's type, or a function's result
--   args: what follows its name, such as a function's parameters
--   file: the path of the file that declares it
--   owner_kind: class, namespace or file. A struct counts as a class
CREATE VIEW member_list AS
SELECT s.name AS site, coalesce(c.name, n.name, f.path, f.name) AS owner, m.name, m.kind,
    m.protection, m.is_static, m.virtualness, m.type, m.args, coalesce(f.path, f.name) AS file,
    m.brief, m.url,
    CASE WHEN c.id THEN 'class' WHEN n.id THEN 'namespace' ELSE 'file' END AS owner_kind
FROM members m JOIN sites s ON s.id = m.site_id
LEFT JOIN classes c ON c.id = m.class_id
LEFT JOIN namespaces n ON n.id = m.namespace_id
LEFT JOIN files f ON f.id = m.file_id;

-- One row for each direct #include. For indirect ones too, see `transitive_includes`.
--   file: the path of the file that includes
--   included: the path of the included file, or an external one's spelling. NULL if several match
--   origin: of the included file: site, undocumented (the project's, with no page) or external
--   spelling: what stands between the quotes or brackets
--   inferred: 1: the site did not link it, and we matched it by path
--   from_listing: 1: only a listing shows it
CREATE VIEW file_includes AS
SELECT s.name AS site, coalesce(f.path, f.name) AS file, coalesce(g.path, g.name) AS included,
    g.origin, i.spelling, i.inferred, i.from_listing, coalesce(a.url, a.path) AS evidence
FROM includes i JOIN sites s ON s.id = i.site_id
JOIN files f ON f.id = i.file_id
LEFT JOIN files g ON g.id = i.included_id
JOIN artifacts a ON a.id = i.artifact_id;

-- One row for each file and each other file that it includes, directly or not.
--   file: the path of the file that includes
--   included: the path of a file that it pulls in, or the spelling of an external one
CREATE VIEW transitive_includes AS
SELECT s.name AS site, coalesce(f.path, f.name) AS file, coalesce(g.path, g.name) AS included
FROM files f JOIN sites s ON s.id = f.site_id
CROSS JOIN json_each((
    WITH RECURSIVE reached(id) AS (
        SELECT f.id
        UNION SELECT coalesce(x.target_id, i.included_id)
        FROM reached JOIN includes i ON i.file_id = reached.id
        LEFT JOIN _bridges x ON x.file_id = i.included_id)
    SELECT json_group_array(id) FROM reached
)) found
CROSS JOIN files g ON g.id = found.value
WHERE g.id != f.id;

-- Private. The files of the directory `.`, which domain/directories.py finds by the same rule.
CREATE VIEW _top_files AS
SELECT f.site_id, f.id FROM files f
WHERE f.directory_id IS NULL AND f.origin != 'external' AND f.path NOT LIKE '%/%'
    AND EXISTS (SELECT 1 FROM directories WHERE site_id = f.site_id);

-- One row for each pair of different directories with includes between their own files. We work
-- these counts out, and they are safe to sum.
--   source: the directory that includes; `.` is the top level
--   target: the directory that it includes from
--   count: the number of distinct pairs of files
CREATE VIEW directory_dependencies AS
SELECT s.name AS site, coalesce(a.path, a.name, '.') AS source,
    coalesce(b.path, b.name, '.') AS target, sum(e.count) AS count
FROM directory_includes e JOIN sites s ON s.id = e.site_id
LEFT JOIN directories a ON a.id = e.source_id
LEFT JOIN directories b ON b.id = e.target_id
WHERE coalesce(a.path, a.id) IS NOT coalesce(b.path, b.id)
GROUP BY s.name, coalesce(a.path, a.id), coalesce(b.path, b.id);

-- One row for each arrow of the site's directory graphs. Do not sum these counts: each takes in the
-- subdirectories on both sides.
--   source: the directory that includes
--   target: the directory that it includes from
--   count: the number on the arrow
--   counted: our own count by Doxygen's rule. If it differs, `problems` says why
CREATE VIEW published_directory_counts AS
SELECT s.name AS site, coalesce(a.path, a.name) AS source, coalesce(b.path, b.name) AS target,
    e.count, coalesce(x.url, x.path) AS evidence, e.counted
FROM directory_edges e JOIN sites s ON s.id = e.site_id
JOIN directories a ON a.id = e.source_id
JOIN directories b ON b.id = e.target_id
JOIN artifacts x ON x.id = e.artifact_id;

-- One row for each thing in a group.
--   group_name: the title of the group
--   kind: class, file, namespace, directory, concept, group, or the kind of a member
--   name: the thing's name or path
CREATE VIEW group_contents AS
SELECT s.name AS site, g.name AS group_name,
    CASE WHEN c.id THEN 'class' WHEN m.id THEN m.kind WHEN f.id THEN 'file'
        WHEN n.id THEN 'namespace' WHEN d.id THEN 'directory' WHEN k.id THEN 'concept'
        ELSE 'group' END AS kind,
    coalesce(c.name, m.qualified_name, f.path, f.name, n.name, d.path, d.name, k.name, sub.name)
        AS name
FROM group_items i JOIN sites s ON s.id = i.site_id
JOIN groups g ON g.id = i.group_id
LEFT JOIN classes c ON c.id = i.class_id
LEFT JOIN members m ON m.id = i.member_id
LEFT JOIN files f ON f.id = i.file_id
LEFT JOIN namespaces n ON n.id = i.namespace_id
LEFT JOIN directories d ON d.id = i.directory_id
LEFT JOIN concepts k ON k.id = i.concept_id
LEFT JOIN groups sub ON sub.id = i.subgroup_id;

-- One row for each arrow of a call graph. A crawl reads those only with --calls.
--   caller: the function that calls
--   callee: the function that it calls
CREATE VIEW function_calls AS
SELECT s.name AS site, a.qualified_name AS caller, b.qualified_name AS callee,
    coalesce(x.url, x.path) AS evidence
FROM calls c JOIN sites s ON s.id = c.site_id
JOIN members a ON a.id = c.caller_id
JOIN members b ON b.id = c.callee_id
JOIN artifacts x ON x.id = c.artifact_id;

-- One row for each member, as it would be written in the source.
--   name: its name, with its scope
--   kind: function, variable, typedef, enum, enumvalue, define, friend, signal, slot, …
--   protection: public, protected, private or package
--   file: the path of the file that declares it
--   position: its place within its owner or its enum, from 1
CREATE VIEW declarations AS
SELECT s.name AS site, m.qualified_name AS name, m.kind, m.protection, m.signature,
    coalesce(f.path, f.name) AS file, m.position, m.deprecated, m.id AS member_id, m.url
FROM members m JOIN sites s ON s.id = m.site_id
LEFT JOIN files f ON f.id = m.file_id;

-- One row for each marked part of a description, such as a note or an exception.
--   name: the name of what is described
--   kind: the kind of what is described
--   section: exception, return value, template parameter, since, see, deprecated, note, todo, …
--   item: the exception, the value or the template parameter that it is about
--   description: its text, as CommonMark
CREATE VIEW sections AS
SELECT s.name AS site, t.name, t.kind, x.kind AS section, x.name AS item, x.description,
    t.class_id, t.member_id, t.file_id, t.namespace_id, t.group_id, t.guide_id, t.concept_id,
    t.module_id
FROM _sections x JOIN sites s ON s.id = x.site_id
JOIN _subjects t ON t.id = x.subject_id;

-- One row for each link in a description or a signature. One with no target leads to another
-- project, or to a page that has no row.
--   name: the name of what has the link
--   kind: the kind of what has the link
--   place: where it stands: in the description or in the signature
--   text: the words of the link
--   address: its address, as it stands in the CommonMark
--   target: the name of what it leads to
--   target_kind: the kind of what it leads to
--   target_class_id: the class that it leads to
--   target_member_id: the member that it leads to
--   target_file_id: the file that it leads to
--   target_namespace_id: the namespace that it leads to
--   target_group_id: the group that it leads to
--   target_guide_id: the guide that it leads to
--   target_concept_id: the concept that it leads to
--   target_module_id: the module that it leads to
CREATE VIEW links AS
SELECT s.name AS site, a.name, a.kind, l.place, l.text, l.address,
    b.name AS target, b.kind AS target_kind,
    a.class_id, a.member_id, a.file_id, a.namespace_id, a.group_id, a.guide_id, a.concept_id,
    a.module_id,
    b.class_id AS target_class_id, b.member_id AS target_member_id, b.file_id AS target_file_id,
    b.namespace_id AS target_namespace_id, b.group_id AS target_group_id, b.guide_id AS
    target_guide_id, b.concept_id AS target_concept_id, b.module_id AS target_module_id
FROM _links l JOIN sites s ON s.id = l.site_id
JOIN _subjects a ON a.id = l.subject_id
LEFT JOIN _subjects b ON b.id = l.target_id;

-- One row for each external class or file whose link leads to another site in this database.
--   name: the name of the external class or file
--   target_site: the site that documents it
--   target_class_id: the class's row in that site
--   target_file_id: the file's row in that site
CREATE VIEW cross_site_links AS
SELECT s.name AS site, coalesce(c.name, f.name) AS name, t.name AS target_site,
    b.class_id, iif(b.class_id, b.target_id, NULL) AS target_class_id,
    b.file_id, iif(b.file_id, b.target_id, NULL) AS target_file_id
FROM _bridges b JOIN sites s ON s.id = b.site_id JOIN sites t ON t.id = b.target_site_id
LEFT JOIN classes c ON c.id = b.class_id
LEFT JOIN files f ON f.id = b.file_id;

-- One row for each member that its page lists under a heading of its author's.
--   name: the member's name, with its scope
--   title: the heading
--   description: the text under the heading, as CommonMark
CREATE VIEW headings AS
SELECT s.name AS site, m.qualified_name AS name, h.title, h.description, h.member_id
FROM _headings h JOIN sites s ON s.id = h.site_id JOIN members m ON m.id = h.member_id;
