export const KEYWORDS = `alias and begin break case class def defined do else elsif end ensure false for if in it module next
  nil not or redo rescue retry return self super then true undef unless until when while yield`;

/** The methods that every object or class has, and those that Ruby and its library call on others. Without `?` or `!`. */
export const KNOWN_METHODS = `
  abort alias_method allocate ancestors at_exit attr attr_accessor attr_reader attr_writer autoload backtrace binding
  block_given call caller caller_locations catch cause class class_eval class_exec class_variable_defined
  class_variable_get class_variable_set class_variables clone close coerce const_defined const_get const_missing
  const_set const_source_location constants deconstruct deconstruct_keys define_method define_singleton_method
  deprecate_constant display dup each encode_with enum_for eql equal eval exception exec exit extend extended fail
  flush fork format freeze frozen full_message gets global_variables hash include included included_modules inherited
  init_with initialize initialize_clone initialize_copy initialize_dup inspect instance_eval instance_exec
  instance_method instance_methods instance_of instance_variable_defined instance_variable_get instance_variable_set
  instance_variables is_a iterator itself kind_of lambda length load local_variables loop marshal_dump marshal_load
  match message method method_added method_defined method_missing method_removed method_undefined methods module_eval
  module_exec name new next nil object_id open p pp prepend prepended pretty_print print printf private
  private_class_method private_constant private_instance_methods private_method_defined private_methods proc protected
  protected_instance_methods protected_method_defined protected_methods public public_class_method public_constant
  public_instance_method public_instance_methods public_method public_method_defined public_methods public_send putc
  puts raise rand read readline readlines remove_class_variable remove_const remove_instance_variable remove_method
  require require_relative respond_to respond_to_missing rewind ruby2_keywords select send set_trace_func setup
  singleton_class singleton_method singleton_method_added singleton_method_removed singleton_method_undefined
  singleton_methods size sleep spawn sprintf srand subclasses succ superclass syscall system taint tainted tap
  teardown test then throw trace_var trap trust undef_method untaint untrace_var untrust untrusted update using warn
  write yield_self`;
