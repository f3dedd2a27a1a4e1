"""The arithmetic of each rule system: faces in, a reading out."""
