//! The host's own errors, thrown to scripts and recovered from them.

use crate::stressed;
use upvale::{Context, Error, ErrorClass, Function, Result, Value, Vm};

#[derive(Debug, PartialEq, thiserror::Error)]
enum Failure {
    #[error("{0} is missing")]
    Missing(String),
    #[error("denied")]
    Denied,
}

fn open(path: String) -> Result<(), Failure> {
    Err(if path == "secret" { Failure::Denied } else { Failure::Missing(path) })
}

fn with_files() -> Result<Vm> {
    let mut vm = stressed();
    let code = |failure: &Failure| if *failure == Failure::Denied { "EACCES" } else { "ENOENT" };
    vm.define_error(ErrorClass::new("FileError").extends("RangeError").field("code", code))?;
    vm.define_error(
        ErrorClass::new("DeniedError")
            .extends("FileError")
            .when(|it: &Failure| *it == Failure::Denied),
    )?;
    vm.define("open", open)?;
    vm.define_async("openLater", |path: String| async { open(path) })?;
    Ok(vm)
}

#[tokio::test]
async fn an_error_is_the_same_from_both_kinds_of_function() -> Result<()> {
    let source = "async function attempt(open, path) { try { await open(path) } catch (e) {
            return [e, e.code, e instanceof FileError, e instanceof RangeError, e.stack.includes('at attempt')].join() } }
        Promise.all([open, openLater].flatMap(open => [attempt(open, 'a'), attempt(open, 'secret')]))";
    for mut vm in [with_files()?, with_files()?.image()?.spawn()] {
        let promise: Value = vm.eval(source)?;
        let expected = [
            "FileError: a is missing,ENOENT,true,true,true",
            "DeniedError: denied,EACCES,true,true,true",
        ];
        assert_eq!(vm.resolve::<Vec<String>>(&promise).await?, expected.repeat(2));
        let promise: Value = vm.eval("openLater('secret')")?;
        assert_eq!(
            vm.resolve::<()>(&promise).await.unwrap_err().downcast_ref(),
            Some(&Failure::Denied)
        );
    }
    Ok(())
}

#[test]
fn an_error_comes_back_by_its_type() -> Result<()> {
    let mut vm = with_files()?;
    vm.define("via", |vm: &mut Context, inner: Function| vm.call::<()>(&inner, ()))?;
    vm.define("parse", |text: String| text.parse::<u8>().map_err(Error::typed))?;
    let mut failure = |source| vm.eval::<()>(source).unwrap_err();
    let missing = Failure::Missing("a".into());
    assert_eq!(failure("via(() => open('a'))").downcast_ref(), Some(&missing));
    assert_eq!(
        failure("try { open('a') } catch (cause) { throw new Error('outer', { cause }) }")
            .downcast_ref(),
        Some(&missing)
    );
    assert!(failure("parse('x')").downcast_ref::<std::num::ParseIntError>().is_some());

    let forged = failure("throw new (class extends DeniedError {})('forged')");
    assert_eq!(
        (forged.to_string().as_str(), forged.downcast_ref::<Failure>()),
        ("DeniedError: forged", None)
    );
    Ok(())
}
