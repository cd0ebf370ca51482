-- Only the check that _base.lua makes before every script.
--
-- Reads layout.

return nil
