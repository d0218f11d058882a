"""Small faulty changes to a solution, which show what its cases miss."""
