-- Does what a user does in the file named by the argument, and prints what they saw as JSON.

local function await(what, condition)
  assert(vim.wait(60000, condition, 10), 'still waiting for ' .. what)
end

-- An error, such as that drafting does not work, ends the test at once.
vim.lsp.handlers['window/showMessage'] = function(_, params)
  if params.type == vim.lsp.protocol.MessageType.Error then
    io.stderr:write(params.message)
    os.exit(1)
  end
end

vim.lsp.config('solnotice', { cmd = { 'solnotice', 'lsp' }, filetypes = { 'solidity' }, root_markers = { 'foundry.toml' } })
vim.lsp.enable('solnotice')

local seen = {}

vim.cmd.edit(arg[1])
await('a diagnostic', function() return #vim.diagnostic.get(0) > 0 end)
local diagnostic = vim.diagnostic.get(0)[1]
assert(diagnostic.code == 'missing-notice' and diagnostic.source == 'solnotice', vim.inspect(diagnostic))
seen.flagged = vim.api.nvim_buf_get_text(0, diagnostic.lnum, diagnostic.col, diagnostic.end_lnum, diagnostic.end_col, {})[1]

-- Pulling the workspace must not show the open file's finding a second time.
vim.lsp.buf.workspace_diagnostics()
await('the unopened file', function() return #vim.diagnostic.get() > 1 end)
assert(#vim.diagnostic.get(0) == 1, vim.inspect(vim.diagnostic.get(0)))

vim.ui.select = function(choices, _, choose)
  seen.title = choices[1].action.title
  choose(choices[1])
end
vim.api.nvim_win_set_cursor(0, { diagnostic.lnum + 1, 0 })
vim.lsp.buf.code_action()
await('the quick fix', function() return vim.bo.modified and #vim.diagnostic.get(0) == 0 end)
vim.cmd.write()

local client = vim.lsp.get_clients({ name = 'solnotice' })[1]
vim.fn.search([[function \zs]] .. seen.flagged)
local cursor = vim.lsp.util.make_position_params(0, client.offset_encoding)
seen.hover = client:request_sync('textDocument/hover', cursor, 60000, 0).result.contents.value

client:exec_cmd({ title = 'Check before deploy', command = 'solnotice.checkBeforeDeploy' }, {}, function()
  vim.diagnostic.setqflist({ namespace = vim.lsp.diagnostic.get_namespace(client.id) })
end)
await('the quickfix list', function() return #vim.fn.getqflist() > 0 end)
seen.quickfix = vim.tbl_map(function(item)
  return vim.fs.basename(vim.fn.bufname(item.bufnr)) .. ':' .. item.lnum
end, vim.fn.getqflist())

client:stop()
await('the server to exit', function() return vim.lsp.get_client_by_id(client.id) == nil end)
io.stdout:write(vim.json.encode(seen))
