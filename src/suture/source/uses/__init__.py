"""Where a project uses a name. The `uses` gate, rename and move all ask here."""
