bridges AS NOT MATERIALIZED (  -- external classes and files that another site in the database has
    SELECT site_id, class_id, file_id, target_id FROM _bridges
)
