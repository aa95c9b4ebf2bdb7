local M = {}

local function say(message, level)
  vim.notify('solnotice: ' .. message, level)
end

-- From a window such as the quickfix list, the only server will do.
local function current_client()
  local all = vim.lsp.get_clients({ name = 'solnotice' })
  return vim.lsp.get_clients({ name = 'solnotice', bufnr = 0 })[1] or (#all == 1 and all[1] or nil)
end

local function request(method, params, on_result)
  local client = current_client()
  if not client then
    return say('no server is attached. Open a Solidity file, or see :checkhealth solnotice', vim.log.levels.WARN)
  end
  client:request(method, params, function(problem, result)
    if problem then
      say(problem.message, vim.log.levels.ERROR)
    elseif on_result then
      on_result(result, client)
    end
  end)
end

function M.check()
  request('workspace/executeCommand', { command = 'solnotice.checkBeforeDeploy' }, function(_, client)
    vim.diagnostic.setqflist({ namespace = vim.lsp.diagnostic.get_namespace(client.id), title = 'solnotice' })
  end)
end

function M.document_file()
  if #vim.lsp.get_clients({ name = 'solnotice', bufnr = 0 }) == 0 then
    return say('no server is attached to this buffer', vim.log.levels.WARN)
  end
  request('workspace/executeCommand', { command = 'solnotice.documentFile', arguments = { vim.uri_from_bufnr(0) } })
end

function M.document_workspace()
  request('workspace/executeCommand', { command = 'solnotice.documentWorkspace' })
end

function M.coverage()
  request('solnotice/coverage', vim.empty_dict(), function(coverage)
    say(('%d of %d have a notice'):format(coverage.documented, coverage.total))
  end)
end

-- The new servers read the configuration as it is now.
function M.restart()
  for _, client in ipairs(vim.lsp.get_clients({ name = 'solnotice' })) do
    client:stop(true)
  end
  vim.wait(5000, function()
    return #vim.lsp.get_clients({ name = 'solnotice' }) == 0
  end)
  vim.lsp.enable('solnotice')
  vim.cmd.doautoall('nvim.lsp.enable FileType')
end

return M
