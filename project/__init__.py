"""What maintainers run to build, measure and document the presets: see project.yml."""
