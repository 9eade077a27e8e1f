export const KEYWORDS = `abstract and array as break callable case catch class clone const continue declare default die do
  echo else elseif empty enddeclare endfor endforeach endif endswitch endwhile enum eval exit extends false final finally
  fn for foreach function global goto if implements include instanceof insteadof interface isset list match namespace new
  null or parent print private protected public readonly require return self static switch this throw trait true try
  unset use var while xor yield argc argv`;

/** The built-in functions that have no underscore in their names. A program cannot declare one again. */
export const BUILTINS = `
  abs acos acosh addcslashes addslashes arsort asin asinh asort assert atan atan2 atanh basename bin2hex bindec
  bindtextdomain boolval ceil chdir checkdate checkdnsrr chgrp chmod chop chown chr chroot clearstatcache closedir
  closelog compact constant copy cos cosh count crc32 crypt current date dcgettext dcngettext decbin dechex decoct
  define defined deg2rad dgettext dir dirname diskfreespace dl dngettext doubleval end escapeshellarg escapeshellcmd
  exec exp explode expm1 extract fclose fdatasync fdiv feof fflush fgetc fgetcsv fgets file fileatime filectime
  filegroup fileinode filemtime fileowner fileperms filesize filetype floatval flock floor flush fmod fnmatch fopen
  fpassthru fprintf fputcsv fputs fread frenchtojd fscanf fseek fsockopen fstat fsync ftell ftok ftruncate fwrite
  getcwd getdate getenv gethostbyaddr gethostbyname gethostbynamel gethostname getimagesize getimagesizefromstring
  getlastmod getmxrr getmygid getmyinode getmypid getmyuid getopt getprotobyname getprotobynumber getrandmax getrusage
  getservbyname getservbyport gettext gettimeofday gettype glob gmdate gmmktime gmstrftime gregoriantojd gzclose
  gzcompress gzdecode gzdeflate gzencode gzeof gzfile gzgetc gzgets gzinflate gzopen gzpassthru gzputs gzread gzrewind
  gzseek gztell gzuncompress gzwrite hash header hebrev hex2bin hexdec hrtime htmlentities htmlspecialchars hypot
  iconv idate implode intdiv intval ip2long iptcembed iptcparse jddayofweek jdmonthname jdtofrench jdtogregorian
  jdtojewish jdtojulian jdtounix jewishtojd join juliantojd key krsort ksort lcfirst lchgrp lchown levenshtein link
  linkinfo localeconv localtime log log10 log1p long2ip lstat ltrim mail max md5 metaphone mhash microtime min mkdir
  mktime natcasesort natsort next ngettext nl2br octdec opendir openlog ord pack passthru pathinfo pclose pfsockopen
  phpcredits phpinfo phpversion pi popen pos pow prev printf putenv quotemeta rad2deg rand range rawurldecode
  rawurlencode readdir readfile readgzfile readline readlink realpath rename reset rewind rewinddir rmdir round rsort
  rtrim scandir serialize setcookie setlocale setrawcookie settype sha1 shuffle sin sinh sizeof sleep sort soundex
  sprintf sqrt srand sscanf stat strcasecmp strchr strcmp strcoll strcspn strftime stripcslashes stripos stripslashes
  stristr strlen strnatcasecmp strnatcmp strncasecmp strncmp strpbrk strpos strptime strrchr strrev strripos strrpos
  strspn strstr strtok strtolower strtotime strtoupper strtr strval substr symlink syslog system tan tanh tempnam
  textdomain time tmpfile touch trim uasort ucfirst ucwords uksort umask uniqid unixtojd unlink unpack unserialize
  urldecode urlencode usleep usort vfprintf vprintf vsprintf wordwrap`;
