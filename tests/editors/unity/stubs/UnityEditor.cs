// Declarations of the parts of UnityEditor that the package uses. Nothing here runs.
#pragma warning disable 67, 626, 824
using System;
using System.Collections.Generic;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    public class InitializeOnLoadMethodAttribute : Attribute { }
    public sealed class CanEditMultipleObjects : Attribute { }
    public class CustomEditor : Attribute
    {
        public extern CustomEditor(Type inspectedType);
        public extern CustomEditor(Type inspectedType, bool editorForChildClasses);
    }
    public sealed class CustomPropertyDrawer : Attribute { public extern CustomPropertyDrawer(Type type); }
    public sealed class MenuItem : Attribute
    {
        public extern MenuItem(string itemName);
        public extern MenuItem(string itemName, bool isValidateFunction, int priority);
    }
    public sealed class MenuCommand { public Object context; }
    [Flags] public enum GizmoType { Pickable = 1, NonSelected = 32 }
    public sealed class DrawGizmo : Attribute { public extern DrawGizmo(GizmoType gizmo); }
    public sealed class FilePathAttribute : Attribute
    {
        public enum Location { ProjectFolder }
        public extern FilePathAttribute(string relativePath, Location location);
    }
    public class ScriptableSingleton<T> : ScriptableObject where T : ScriptableObject
    {
        public static extern T instance { get; }
        protected virtual extern void Save(bool saveAsText);
    }

    public sealed class EditorApplication
    {
        public delegate void CallbackFunction();
        public static CallbackFunction update, delayCall;
        public static extern bool isPlayingOrWillChangePlaymode { get; }
        public static extern bool isCompiling { get; }
        public static extern bool isUpdating { get; }
        public static extern double timeSinceStartup { get; }
    }
    public static class AssemblyReloadEvents
    {
        public delegate void AssemblyReloadCallback();
        public static event AssemblyReloadCallback beforeAssemblyReload;
    }
    public sealed class EditorSettings : Object { public static string[] projectGenerationUserExtensions { get; set; } }
    public class EditorUtility
    {
        public static extern bool IsPersistent(Object target);
        public static extern Object[] CollectDependencies(Object[] roots);
        public static extern bool DisplayDialog(string title, string message, string ok, string cancel = "");
        public static extern void DisplayProgressBar(string title, string info, float progress);
        public static extern void ClearProgressBar();
        public static extern void RevealInFinder(string path);
        public static extern string OpenFilePanel(string title, string directory, string extension);
        public static extern string OpenFilePanelWithFilters(string title, string directory, string[] filters);
        public static extern string SaveFilePanelInProject(string title, string defaultName, string extension, string message);
    }
    public class SessionState
    {
        public static extern string GetString(string key, string defaultValue);
        public static extern void SetString(string key, string value);
    }
    public class FileUtil { public static extern string GetPhysicalPath(string path); }
    public struct GlobalObjectId
    {
        public static extern GlobalObjectId GetGlobalObjectIdSlow(Object targetObject);
        public static extern Object GlobalObjectIdentifierToObjectSlow(GlobalObjectId id);
        public static extern bool TryParse(string stringValue, out GlobalObjectId id);
    }
    public sealed class Selection
    {
        public static GameObject activeGameObject { get; set; }
        public static Transform activeTransform { get; set; }
    }

    public sealed class AssetDatabase
    {
        public static extern string GUIDToAssetPath(string guid);
        public static extern string AssetPathToGUID(string path);
        public static extern string GetAssetPath(Object assetObject);
        public static extern string[] GetAllAssetPaths();
        public static extern string[] GetDependencies(string[] pathNames, bool recursive);
        public static extern T LoadAssetAtPath<T>(string assetPath) where T : Object;
        public static extern bool IsValidFolder(string path);
        public static extern string CreateFolder(string parentFolder, string newFolderName);
        public static extern void CreateAsset(Object asset, string path);
        public static extern void ImportAsset(string path);
        public static extern bool MoveAssetsToTrash(string[] paths, List<string> outFailedPaths);
        public static extern void StartAssetEditing();
        public static extern void StopAssetEditing();
        public static extern void Refresh();
        public static extern bool IsAssetImportWorkerProcess();
    }
    public class AssetImporter : Object
    {
        public string userData { get; set; }
        public static extern AssetImporter GetAtPath(string path);
        public extern void SaveAndReimport();
    }
    public enum TextureImporterType { Default, NormalMap }
    public sealed class TextureImporter : AssetImporter
    {
        public TextureImporterType textureType { get; set; }
        public bool sRGBTexture { get; set; }
        public bool mipmapEnabled { get; set; }
        public TextureWrapMode wrapModeU { get; set; }
        public TextureWrapMode wrapModeV { get; set; }
        public FilterMode filterMode { get; set; }
    }

    public class Undo
    {
        public static extern void RecordObject(Object objectToUndo, string name);
        public static extern void RecordObjects(Object[] objectsToUndo, string name);
        public static extern void RegisterCreatedObjectUndo(Object objectToUndo, string name);
        public static extern void DestroyObjectImmediate(Object objectToUndo);
        public static extern void IncrementCurrentGroup();
        public static extern int GetCurrentGroup();
        public static extern void SetCurrentGroupName(string name);
        public static extern void CollapseUndoOperations(int groupIndex);
        public static extern void RevertAllDownToGroup(int group);
        public static extern void FlushUndoRecordObjects();
        public static extern void ClearAll();
    }
    public sealed class PrefabUtility
    {
        public static extern Object InstantiatePrefab(Object assetComponentOrGameObject, Transform parent);
        public static extern bool IsPartOfPrefabAsset(Object componentOrGameObject);
        public static extern void RecordPrefabInstancePropertyModifications(Object targetObject);
    }
    [Flags] public enum StaticEditorFlags { ContributeGI = 1, OccluderStatic = 2, BatchingStatic = 4, OccludeeStatic = 16, ReflectionProbeStatic = 64 }
    public sealed class GameObjectUtility
    {
        public static extern void SetStaticEditorFlags(GameObject go, StaticEditorFlags flags);
        public static extern void SetParentAndAlign(GameObject child, GameObject parent);
    }
    public class SerializedObject : IDisposable
    {
        public extern SerializedObject(Object[] objs);
        public extern Object[] targetObjects { get; }
        public extern SerializedProperty FindProperty(string propertyPath);
        public extern void Update();
        public extern bool ApplyModifiedProperties();
        public extern void Dispose();
    }
    public class SerializedProperty
    {
        public string stringValue { get; set; }
        public extern string propertyPath { get; }
        public extern SerializedObject serializedObject { get; }
    }

    public class Editor : ScriptableObject
    {
        public Object target { get; set; }
        public extern Object[] targets { get; }
        public extern SerializedObject serializedObject { get; }
        public virtual extern void OnInspectorGUI();
        public extern void Repaint();
        protected internal static extern void DrawPropertiesExcluding(SerializedObject obj, params string[] propertyToExclude);
    }
    public class EditorWindow : ScriptableObject
    {
        public Rect position { get; set; }
        public static extern T GetWindow<T>(string title) where T : EditorWindow;
        public extern void Repaint();
    }
    public abstract class PropertyDrawer
    {
        public extern PropertyAttribute attribute { get; }
        public virtual extern void OnGUI(Rect position, SerializedProperty property, GUIContent label);
    }
    public class SceneView : EditorWindow
    {
        public static event Action<SceneView> duringSceneGui;
        public static extern SceneView lastActiveSceneView { get; }
        public static extern void RepaintAll();
        public extern bool Frame(Bounds bounds, bool instant = true);
    }
    public sealed class Handles
    {
        public struct DrawingScope : IDisposable
        {
            public extern DrawingScope(Matrix4x4 matrix);
            public extern DrawingScope(Color color, Matrix4x4 matrix);
            public extern void Dispose();
        }
        public static extern void DrawWireCube(Vector3 center, Vector3 size);
        public static extern void Label(Vector3 position, string text);
    }
    public sealed class GenericMenu
    {
        public delegate void MenuFunction();
        public extern void AddItem(GUIContent content, bool on, MenuFunction func);
        public extern void DropDown(Rect position);
    }

    public enum MessageType { None, Info, Warning, Error }
    public sealed class EditorStyles
    {
        public static extern GUIStyle label { get; }
        public static extern GUIStyle boldLabel { get; }
        public static extern GUIStyle wordWrappedLabel { get; }
        public static extern GUIStyle helpBox { get; }
    }
    public class HyperLinkClickedEventArgs { public extern Dictionary<string, string> hyperLinkData { get; } }
    public sealed class EditorGUI
    {
        public struct DisabledScope : IDisposable { public extern DisabledScope(bool disabled); public extern void Dispose(); }
        public static event Action<EditorWindow, HyperLinkClickedEventArgs> hyperLinkClicked;
        public static extern void BeginChangeCheck();
        public static extern bool EndChangeCheck();
        public static extern GUIContent BeginProperty(Rect totalPosition, GUIContent label, SerializedProperty property);
        public static extern void EndProperty();
        public static extern void DrawRect(Rect rect, Color color);
        public static extern void ProgressBar(Rect position, float value, string text);
        public static extern bool Foldout(Rect position, bool foldout, string content);
        public static extern string TextField(Rect position, GUIContent label, string text);
        public static extern Object ObjectField(Rect position, GUIContent label, Object obj, Type objType, bool allowSceneObjects);
    }
    public sealed class EditorGUILayout
    {
        public class HorizontalScope : GUI.Scope { public extern HorizontalScope(params GUILayoutOption[] options); }
        public class VerticalScope : GUI.Scope { public extern VerticalScope(GUIStyle style, params GUILayoutOption[] options); }
        public class ScrollViewScope : GUI.Scope
        {
            public extern ScrollViewScope(Vector2 scrollPosition, params GUILayoutOption[] options);
            public extern Vector2 scrollPosition { get; }
        }
        public static extern void Space();
        public static extern Rect GetControlRect(params GUILayoutOption[] options);
        public static extern void HelpBox(string message, MessageType type);
        public static extern void LabelField(string label, params GUILayoutOption[] options);
        public static extern void LabelField(string label, GUIStyle style, params GUILayoutOption[] options);
        public static extern void LabelField(string label, string label2, params GUILayoutOption[] options);
        public static extern string TextField(string label, string text, params GUILayoutOption[] options);
        public static extern string DelayedTextField(string label, string text, params GUILayoutOption[] options);
        public static extern string PasswordField(string label, string password, params GUILayoutOption[] options);
        public static extern bool Toggle(string label, bool value, params GUILayoutOption[] options);
        public static extern int Popup(string label, int selectedIndex, string[] displayedOptions, params GUILayoutOption[] options);
        public static extern Object ObjectField(string label, Object obj, Type objType, bool allowSceneObjects, params GUILayoutOption[] options);
        public static extern bool PropertyField(SerializedProperty property, bool includeChildren, params GUILayoutOption[] options);
    }
}

namespace UnityEditor.IMGUI.Controls
{
    public abstract class PrimitiveBoundsHandle { public Vector3 center { get; set; } public extern void DrawHandle(); }
    public class BoxBoundsHandle : PrimitiveBoundsHandle { public Vector3 size { get; set; } }
}

namespace UnityEditor.SceneManagement
{
    public sealed class PrefabStage : ScriptableObject { public extern GameObject prefabContentsRoot { get; } }
    public static class PrefabStageUtility { public static extern PrefabStage GetCurrentPrefabStage(); }
    public static class StageUtility { public static extern void PlaceGameObjectInCurrentStage(GameObject gameObject); }
}

namespace Unity.CodeEditor
{
    public interface IExternalCodeEditor { bool OpenProject(string filePath = "", int line = -1, int column = -1); }
    public class CodeEditor { public static extern CodeEditor Editor { get; } public extern IExternalCodeEditor CurrentCodeEditor { get; } }
}
