"""The preview: folders of the project and its dev servers, each on an origin of its own.

Pages here run code that nobody has read, so this app never sees the token and writes nothing.
"""
