-- What Neovim's own client lacks for `suture lsp`: a prompt, progress, and exact version checks.
local M = {}

local marks = vim.api.nvim_create_namespace('suture')
local START_MILLISECONDS = 20000
local LEVELS = { vim.log.levels.ERROR, vim.log.levels.WARN }

local function say(text, level)
  vim.notify('suture: ' .. text, level or vim.log.levels.INFO)
end

-- The server, attached to this buffer whatever its file type.
local function client_for(buffer)
  if vim.api.nvim_buf_get_name(buffer) == '' or vim.bo[buffer].buftype ~= '' then
    return say('This buffer has no file name. Give it one, and ask again.', vim.log.levels.WARN)
  end
  local config = vim.tbl_extend('force', vim.lsp.config.suture, { root_dir = vim.fn.getcwd() })
  local id = vim.lsp.start(config, { bufnr = buffer, reuse_client = config.reuse_client, silent = true })
  local client = id and vim.lsp.get_client_by_id(id)
  if client then
    vim.wait(START_MILLISECONDS, function()
      return client.initialized or client:is_stopped()
    end)
  end
  if not client or not client.initialized then
    return say("`suture lsp` didn't start. Is suture on your PATH?", vim.log.levels.ERROR)
  end
  return client
end

-- A server that has just started, or restarted, knows only the buffer that started it.
local function share_unsaved(client)
  for _, it in ipairs(vim.fn.getbufinfo({ bufloaded = 1, bufmodified = 1 })) do
    if it.name ~= '' and vim.bo[it.bufnr].buftype == '' then
      vim.lsp.buf_attach_client(it.bufnr, client.id)
    end
  end
end

local function send(client, buffer, command, first, last, instruction)
  local argument = {
    uri = vim.uri_from_bufnr(buffer),
    range = { start = { line = first - 1, character = 0 }, ['end'] = { line = last, character = 0 } },
    instruction = instruction,
  }
  client:request('workspace/executeCommand', { command = command, arguments = { argument } }, nil, buffer)
end

--- Edit lines `first` to `last`, counted from 1. With no instruction, ask for one.
function M.edit(buffer, first, last, instruction)
  buffer = buffer == 0 and vim.api.nvim_get_current_buf() or buffer
  local client = client_for(buffer)
  if not client then
    return
  end
  if vim.trim(instruction or '') ~= '' then
    return send(client, buffer, 'suture.edit', first, last, instruction)
  end
  send(client, buffer, 'suture.readAhead', first, last)
  -- An earlier edit may land, and move these lines, while the prompt is open.
  last = math.min(last, vim.api.nvim_buf_line_count(buffer))
  local mark = vim.api.nvim_buf_set_extmark(buffer, marks, first - 1, 0, { end_row = last, invalidate = true })
  vim.ui.input({ prompt = 'suture: ' }, function(typed)
    if not vim.api.nvim_buf_is_loaded(buffer) then
      return
    end
    local at = vim.api.nvim_buf_get_extmark_by_id(buffer, marks, mark, { details = true })
    vim.api.nvim_buf_del_extmark(buffer, marks, mark)
    if vim.trim(typed or '') == '' then
      return
    elseif at[3].invalid then
      return say('Those lines have changed. Select them again.', vim.log.levels.WARN)
    end
    send(client, buffer, 'suture.edit', at[1] + 1, math.max(at[3].end_row, at[1] + 1), typed)
  end)
end

function M.edit_action(command, context)
  local selection = command.arguments[1]
  if selection.version ~= vim.lsp.util.buf_versions[context.bufnr] then
    return say('The buffer has changed. Select the code again.', vim.log.levels.WARN)
  end
  M.edit(context.bufnr, selection.range.start.line + 1, selection.range['end'].line)
end

function M.cancel()
  for _, client in ipairs(vim.lsp.get_clients({ name = 'suture' })) do
    client:request('workspace/executeCommand', { command = 'suture.cancel' })
  end
end

-- Tell the server what Neovim keeps from it: other unsaved buffers, and others' diagnostics.
function M.share_more(client)
  local request = client.request
  client.request = function(self, method, params, ...)
    if method == 'workspace/executeCommand' then
      share_unsaved(self)
    elseif method == 'textDocument/codeAction' then
      local first, last = params.range.start.line, params.range['end'].line
      local near = vim.tbl_filter(function(it)
        return it.lnum <= last and first <= it.end_lnum
      end, vim.diagnostic.get(vim.uri_to_bufnr(params.textDocument.uri)))
      -- Not `user_data.lsp`, whose lines may have moved since it was published.
      local diagnostics = vim.tbl_map(function(it)
        local start = { line = it.lnum, character = it.col }
        local stop = { line = it.end_lnum, character = it.end_col }
        return { range = { start = start, ['end'] = stop }, message = it.message }
      end, near)
      params = vim.deepcopy(params)
      params.context = vim.tbl_extend('force', params.context or {}, { diagnostics = diagnostics })
    end
    return request(self, method, params, ...)
  end
end

-- Neovim's own handler checks only the first file's version, passes over version 0, and answers
-- "applied" for an edit that it dropped.
function M.apply_edit(_, params, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  local buffers, is_new = {}, {}
  for _, change in ipairs(params.edit.documentChanges) do
    if change.textDocument then
      local buffer, version = vim.uri_to_bufnr(change.textDocument.uri), change.textDocument.version
      local fits = version == vim.lsp.util.buf_versions[buffer]
      -- Loading can fail, as it does for a swap file, so all are loaded before any is changed.
      if not is_new[buffer] and not vim.api.nvim_buf_is_loaded(buffer) then
        local loaded, why = pcall(vim.fn.bufload, buffer)
        if not loaded then
          pcall(vim.api.nvim_buf_delete, buffer, { unload = true })
          local name = vim.fn.fnamemodify(vim.uri_to_fname(change.textDocument.uri), ':.')
          why = why:find('E325') and 'it has a swap file' or why
          return { applied = false, failureReason = ("%s can't be opened, since %s"):format(name, why) }
        end
      end
      if version == nil or version == vim.NIL then -- made for the file as it is on disk
        fits = not vim.bo[buffer].modified
        if fits then
          vim.cmd.checktime(buffer)
        end
        change.textDocument.version = vim.NIL
      end
      if not fits then
        return { applied = false, failureReason = 'a buffer has changes that suture has not seen' }
      elseif not vim.bo[buffer].modifiable then
        return { applied = false, failureReason = "a buffer is not 'modifiable'" }
      end
      table.insert(buffers, buffer)
    else
      is_new[vim.uri_to_bufnr(change.uri)] = true
    end
  end
  local function end_undo_step()
    for _, buffer in ipairs(buffers) do
      vim.bo[buffer].undolevels = vim.bo[buffer].undolevels
    end
  end
  end_undo_step()
  vim.lsp.util.apply_workspace_edit(params.edit, client.offset_encoding)
  for buffer in pairs(is_new) do -- an empty buffer's one line is left over
    if vim.api.nvim_buf_get_lines(buffer, -2, -1, true)[1] == '' then
      vim.api.nvim_buf_set_lines(buffer, -2, -1, true, {})
    end
  end
  end_undo_step()
  return { applied = true }
end

function M.show_message(_, params)
  say(params.message, LEVELS[params.type])
end

function M.show_progress(error, params, context)
  vim.lsp.handlers['$/progress'](error, params, context)
  local value = params.value
  -- The command line is the user's while they type in it.
  if vim.g.suture_progress ~= false and vim.fn.mode() ~= 'c' then
    local text = vim.fn.strcharpart('suture: ' .. (value.message or ''), 0, vim.v.echospace - 1)
    vim.api.nvim_echo({ { text } }, false, {})
  end
end

return M
