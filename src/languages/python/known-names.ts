// Names to which Python, its library or a widespread tool gives a meaning.
const setOf = (names: string): ReadonlySet<string> => new Set(names.trim().split(/\s+/));

/** The built-in functions and types that a `def` might hide. */
export const BUILTINS =
  setOf(`abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod
  compile complex copyright credits delattr dict dir divmod enumerate eval exec exit filter float format frozenset
  getattr globals hasattr hash help hex id input int isinstance issubclass iter len license list locals map max
  memoryview min next object oct open ord pow print property quit range repr reversed round set setattr slice sorted
  staticmethod str sum super tuple type vars zip`);

/** Methods that a library calls on any object that it is handed, whatever the object's base classes. */
export const PROTOCOL_METHODS = setOf(`
  read read1 readall readinto readinto1 readline readlines peek write writelines flush close seek tell truncate fileno
  isatty readable writable seekable detach getvalue
  keys values items get pop popitem setdefault update clear copy append extend insert remove add discard index count sort
  send throw asend athrow aclose
  acquire release locked wait notify notify_all put put_nowait get_nowait task_done
  recv recv_into sendall makefile settimeout setsockopt shutdown
  submit cancel cancelled done result exception add_done_callback
  connection_made connection_lost data_received eof_received datagram_received error_received pause_writing resume_writing
  find_spec find_module load_module create_module exec_module invalidate_caches get_code get_source get_data is_package
  filter format handle emit encode decode compress decompress digest hexdigest
  start end data comment pi doctype start_ns end_ns step finalize inverse value
  persistent_id persistent_load utcoffset dst tzname mro
  fit transform fit_transform inverse_transform predict predict_proba score get_params set_params forward`);

/** Functions and methods that the runtime, a test runner or an installed script finds by their names. */
export const CALLED_BY_NAME =
  /^(?:_[^_].*_$|__.*__$|_(?:asdict|replace|make)$|test|pytest_|(?:set_?up|tear_?down)(?:_?(?:module|class|method|function))?$|load_tests$|main$)/i;

/** Those whose parameters are filled in by name too. */
export const TAKES_FIXTURES = /^(?:test|pytest_)/;

export const READ_VARIABLES = ["locals", "vars", "eval", "exec", "dir", "globals", "f_locals", "f_globals"];
export const LOOK_UP_MEMBER = /^(?:(?:get|has|set|del)attr|getattr_static)$/;
export const LIST_MEMBERS = /^(?:dir|vars|getmembers)$/;
export const READ_SIGNATURES =
  /^(?:signature|get(?:full)?argspec|getcallargs|co_varnames|__annotations__|get_type_hints)$/;
/** Base classes that call no method of their subclasses. */
export const INERT_BASES = /^(?:object|Generic|ABC|ABCMeta)$/;
export const OWN_NAME = /^__(?:qual)?name__$/;
