-- Neovim draws a line's hints once for each version of the text. If it redraws while it waits for new hints, it draws
-- the old ones and then ignores the answer. The server's drafts come later than its first answer, so they could stay unseen.
local M = {}

local function labels(hints)
  return vim.tbl_map(function(hint)
    return { hint.position.line, hint.label }
  end, hints)
end

--- Stores an answer as usual. If it changed the hints of unchanged text, has Neovim draw them all again.
function M.on_answer(err, hints, context)
  if not vim.lsp.get_client_by_id(context.client_id) then
    return -- it was stopped with this answer under way, and Neovim's handlers would fail
  end
  vim.lsp.handlers['textDocument/inlayHint'](err, hints, context)
  if err or not hints or not vim.api.nvim_buf_is_loaded(context.bufnr) then
    return
  end
  local buffer = vim.b[context.bufnr]
  local last, this = buffer.solnotice_hints, { version = context.version, labels = labels(hints) }
  buffer.solnotice_hints = this
  if last and last.version == this.version and not vim.deep_equal(last.labels, this.labels) then
    vim.lsp.handlers['workspace/inlayHint/refresh'](nil, nil, context)
  end
end

return M
